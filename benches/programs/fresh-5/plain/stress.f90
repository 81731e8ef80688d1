! Deformation gradient and St Venant-Kirchhoff stress at the material points of a body in a steady flow.
module solid
  implicit none
  real(8), parameter :: lambda = 1.5d0, mu = 0.8d0
contains
  subroutine deform(np, nstep, dt, grad, f, mises)
    integer, intent(in) :: np, nstep
    real(8), intent(in) :: dt, grad(3,3,np)
    real(8), intent(inout) :: f(3,3,np), mises(np)
    real(8) :: fn(3,3), e(3,3), s(3,3), fs(3,3), tau(3,3), tr, j2
    integer :: n, p, i, j, k
    do n = 1, nstep
      do p = 1, np
        do j = 1, 3
          do i = 1, 3
            fn(i,j) = f(i,j,p)
            do k = 1, 3
              fn(i,j) = fn(i,j) + dt*grad(i,k,p)*f(k,j,p)
            end do
          end do
        end do
        f(:,:,p) = fn
        do j = 1, 3
          do i = 1, 3
            e(i,j) = 0
            do k = 1, 3
              e(i,j) = e(i,j) + 0.5d0*fn(k,i)*fn(k,j)
            end do
          end do
          e(j,j) = e(j,j) - 0.5d0
        end do
        tr = e(1,1) + e(2,2) + e(3,3)
        s = 2*mu*e
        do i = 1, 3
          s(i,i) = s(i,i) + lambda*tr
        end do
        fs = 0
        tau = 0
        do j = 1, 3
          do k = 1, 3
            do i = 1, 3
              fs(i,j) = fs(i,j) + fn(i,k)*s(k,j)
            end do
          end do
        end do
        do j = 1, 3
          do k = 1, 3
            do i = 1, 3
              tau(i,j) = tau(i,j) + fs(i,k)*fn(j,k)
            end do
          end do
        end do
        tr = (tau(1,1) + tau(2,2) + tau(3,3))/3
        do i = 1, 3
          tau(i,i) = tau(i,i) - tr
        end do
        j2 = sum(tau**2)
        mises(p) = mises(p) + dt*sqrt(1.5d0*j2)
      end do
    end do
  end subroutine deform
end module solid

program body
  use solid
  implicit none
  integer, parameter :: np = 40000, nstep = 400
  real(8), allocatable :: grad(:,:,:), f(:,:,:), mises(:)
  integer :: p, i, j
  allocate (grad(3,3,np), f(3,3,np), mises(np))
  do p = 1, np
    do j = 1, 3
      do i = 1, 3
        grad(i,j,p) = 0.04d0*(mod(p*i + 5*j*j + p/7*j, 17) - 8)
        f(i,j,p) = merge(1, 0, i == j)
      end do
    end do
  end do
  mises = 0
  call deform(np, nstep, 1d0/nstep, grad, f, mises)
  print '(ES20.12)', sum(f**2), sum(mises), maxval(mises)
end program body
