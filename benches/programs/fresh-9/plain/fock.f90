! Builds the closed-shell Fock matrix from stored two-electron integrals of a
! model chain molecule, in a damped iteration on the density matrix.
program fock
  implicit none
  integer, parameter :: nb = 48, niter = 260
  real(8), allocatable :: eri(:,:,:,:)
  real(8) :: h(nb,nb), p(nb,nb), f(nb,nb), s(nb,nb), energy
  integer :: i, j, k, l, iter

  allocate (eri(nb,nb,nb,nb))
  do j = 1, nb
    do i = 1, nb
      s(i,j) = 1/(1 + 0.6d0*(i - j)**2)
      h(i,j) = -s(i,j)*(2 + 0.1d0*mod(i + j, 5))
    end do
  end do
  do l = 1, nb
    do k = 1, nb
      do j = 1, nb
        do i = 1, nb
          eri(i,j,k,l) = s(i,j)*s(k,l)/sqrt(2 + 0.5d0*(i + j - k - l)**2)
        end do
      end do
    end do
  end do
  p = 0.1d0*s
  do iter = 1, niter
    call build(nb, h, p, eri, f)
    energy = 0.5d0*sum(p*(h + f))
    p = 0.9d0*p + 0.02d0*s/(1 + f**2)
  end do
  print '(ES20.12)', energy, sum(f**2), sum(p)
end program fock

subroutine build(n, h, p, eri, f)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: h(n,n), p(n,n), eri(n,n,n,n)
  real(8), intent(out) :: f(n,n)
  real(8) :: coulomb, exchange
  integer :: mu, nu, la, si
  do nu = 1, n
    do mu = 1, n
      coulomb = 0
      exchange = 0
      do si = 1, n
        do la = 1, n
          coulomb = coulomb + p(la,si)*eri(la,si,mu,nu)
          exchange = exchange + p(la,si)*eri(la,mu,si,nu)
        end do
      end do
      f(mu,nu) = h(mu,nu) + coulomb - 0.5d0*exchange
    end do
  end do
end subroutine build
