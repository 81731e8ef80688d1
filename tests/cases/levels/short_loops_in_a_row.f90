! A compiler vectorizes the loop over i in the serial program, once it has written out the short loops in it. In a
! region it must be told to.
subroutine fluxes(state, flux, nx, nz)
  real(8) :: state(-1:nx+2,nz,3), flux(nx,nz), near(4), mean(3)
  ! level: threaded
  do k = 1, nz
    ! level: not threaded: it runs within the threaded loop
    do i = 1, nx
      do m = 1, 3
        do l = 1, 4
          near(l) = state(i+l-2,k,m)
        end do
        mean(m) = near(1) + 7*near(2) + 7*near(3) + near(4)
      end do
      flux(i,k) = mean(1)*sqrt(mean(2))/mean(3)
    end do
  end do
end subroutine
program short_loops_in_a_row
  real(8), save :: state(-1:202,100,3), flux(200,100)
  state = reshape([(1 + mod(i, 17), i = 1, size(state))], shape(state))
  call fluxes(state, flux, 200 + command_argument_count(), 100)
  print *, flux(1:200:50,77)
end program
