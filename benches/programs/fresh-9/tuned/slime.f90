! Keller-Segel chemotaxis of slime-mould cells that grow logistically and
! climb the gradient of the attractant which they secrete.
! Tuned: calls inlined, sweeps and copy-back fused by column with rolling buffers, time steps skewed and pipelined.
module dish_model
  implicit none
  integer, parameter :: wp = selected_real_kind(14)
  real(wp), parameter :: dt = 0.1_wp, dcell = 0.6_wp, dchem = 1.4_wp
  real(wp), parameter :: chi = 0.9_wp, growth = 0.02_wp, decay = 0.05_wp
  type dish
    integer :: nx, ny
    real(wp), allocatable :: cells(:,:), chem(:,:)
  end type dish
contains
  subroutine column(n, m, j, p, c, newp, newc)
    integer, intent(in) :: n, m, j
    real(wp), intent(inout) :: p(0:n+1,0:m+1), c(0:n+1,0:m+1), newp(n), newc(n)
    real(wp) :: lapn, lapc, drift, a, b
    integer :: i
    if (j > m) then
      p(1:n,m) = newp
      c(1:n,m) = newc
      return
    else if (j == 1) then
      newp = p(1:n,0)
      newc = c(1:n,0)
    end if
    !$omp simd private(lapn, lapc, drift, a, b)
    do i = 1, n
      lapn = p(i-1,j) + p(i+1,j) + p(i,j-1) + p(i,j+1) - 4*p(i,j)
      lapc = c(i-1,j) + c(i+1,j) + c(i,j-1) + c(i,j+1) - 4*c(i,j)
      drift = p(i,j)*lapc + 0.25_wp*((p(i+1,j) - p(i-1,j))*(c(i+1,j) - c(i-1,j)) &
                                   + (p(i,j+1) - p(i,j-1))*(c(i,j+1) - c(i,j-1)))
      a = p(i,j) + dt*(dcell*lapn - chi*drift + growth*p(i,j)*(1 - p(i,j)))
      b = c(i,j) + dt*(dchem*lapc + decay*(p(i,j) - c(i,j)))
      p(i,j-1) = newp(i)
      c(i,j-1) = newc(i)
      newp(i) = a
      newc(i) = b
    end do
  end subroutine column

  subroutine evolve(d, nsteps)
    type(dish), intent(inout) :: d
    integer, intent(in) :: nsteps
    integer, parameter :: nb = 8, jb = 32
    real(wp) :: newn(d%nx,0:nb-1), newc(d%nx,0:nb-1)
    integer :: it, ib, jt, js, j, nblk, ntile
    nblk = (nsteps + nb - 1)/nb
    ntile = (d%ny + 2*nb)/jb + 1
    !$omp parallel do ordered(2) schedule(static,1) private(j, newn, newc)
    do ib = 1, nblk
      do jt = 1, ntile
        !$omp ordered depend(sink:ib-1,jt) depend(sink:ib-1,jt+1)
        do js = (jt - 1)*jb + 1, jt*jb
          do it = 0, min(nb, nsteps - (ib - 1)*nb) - 1
            j = js - 2*it
            if (j >= 1 .and. j <= d%ny + 1) call column(d%nx, d%ny, j, d%cells, d%chem, newn(:,it), newc(:,it))
          end do
        end do
        !$omp ordered depend(source)
      end do
    end do
  end subroutine evolve
end module dish_model

program slime
  use dish_model
  implicit none
  type(dish) :: d
  integer :: i, j
  d%nx = 760
  d%ny = 840
  allocate (d%cells(0:d%nx+1,0:d%ny+1), d%chem(0:d%nx+1,0:d%ny+1))
  do j = 0, d%ny + 1
    do i = 0, d%nx + 1
      d%cells(i,j) = 0.4_wp + 0.05_wp*mod(i/17 + 3*(j/21), 11)
      d%chem(i,j) = 0.5_wp + 0.02_wp*mod(2*(i/33) + j/13, 9)
    end do
  end do
  call evolve(d, 330)
  print '(ES20.12)', sum(d%cells), sum((d%cells - 0.8_wp)**2), sum(d%cells*d%chem)
end program slime
